package fx;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

public final class QuoteHandler {
    public record Response(int status, Map<String, Object> json) { }

    private static final Set<String> CURRENCIES = Set.of("EUR", "GBP", "CAD", "CHF");
    private static final Duration HOLD = Duration.ofMinutes(5);

    private final RateSource rates;
    private final Clock clock;

    public QuoteHandler(RateSource rates, Clock clock) {
        this.rates = rates;
        this.clock = clock;
    }

    public Response quote(String currency, int cents) {
        if (!CURRENCIES.contains(currency) || cents <= 0) {
            return new Response(400, Map.of("error", "bad currency or amount"));
        }
        try {
            return new Response(200, describe(currency, cents, rates.rate(currency)));
        } catch (IOException e) {
            return new Response(503, Map.of("error", "no rate available"));
        }
    }

    private Map<String, Object> describe(String currency, int cents, BigDecimal rate) {
        BigDecimal amount = rate.multiply(BigDecimal.valueOf(cents));
        return Map.of(
                "currency", currency,
                "amount", amount.setScale(0, RoundingMode.HALF_EVEN).longValueExact(),
                "rate", rate.toPlainString(),
                "expires_at", clock.instant().plus(HOLD).toString());
    }
}
