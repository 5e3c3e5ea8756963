package fx;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.Set;

public final class QuoteHandler {
    public record Response(int status, Map<String, Object> json) { }

    private static final Set<String> CURRENCIES = Set.of("EUR", "GBP", "CAD", "CHF");

    private final RateSource rates;

    public QuoteHandler(RateSource rates) {
        this.rates = rates;
    }

    public Response quote(String currency, int cents) {
        if (!CURRENCIES.contains(currency) || cents <= 0) {
            return new Response(400, Map.of("error", "bad currency or amount"));
        }
        try {
            BigDecimal amount = rates.rate(currency).multiply(BigDecimal.valueOf(cents));
            long minor = amount.setScale(0, RoundingMode.HALF_EVEN).longValueExact();
            return new Response(200, Map.of("currency", currency, "amount_minor", minor));
        } catch (IOException e) {
            return new Response(503, Map.of("error", "no rate available"));
        }
    }
}
