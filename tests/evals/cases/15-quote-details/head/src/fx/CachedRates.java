package fx;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

final class CachedRates implements RateSource {
    private record Entry(BigDecimal rate, Instant expires) { }

    private static final System.Logger LOG = System.getLogger(CachedRates.class.getName());
    private static final Duration LIFETIME = Duration.ofMinutes(1);

    private final Map<String, Entry> entries = new HashMap<>();
    private final RateSource provider;
    private final Clock clock;

    CachedRates(RateSource provider, Clock clock) {
        this.provider = provider;
        this.clock = clock;
    }

    @Override
    public BigDecimal rate(String currency) {
        Instant now = clock.instant();
        entries.values().removeIf(entry -> !entry.expires().isAfter(now));
        Entry cached = entries.get(currency);
        if (cached != null) {
            return cached.rate();
        }

        BigDecimal rate = BigDecimal.ONE;
        try {
            rate = provider.rate(currency);
        } catch (IOException e) {
            LOG.log(System.Logger.Level.WARNING, "rate lookup failed for " + currency, e);
        }
        entries.put(currency, new Entry(rate, now.plus(LIFETIME)));
        return rate;
    }
}
