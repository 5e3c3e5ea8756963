package fx;

import java.io.IOException;
import java.math.BigDecimal;

public interface RateSource {
    /** How much of the currency one US dollar buys. */
    BigDecimal rate(String currency) throws IOException;
}
