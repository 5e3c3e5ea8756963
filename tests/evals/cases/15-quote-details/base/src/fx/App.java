package fx;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

public final class App {
    private final ExecutorService workers = Executors.newFixedThreadPool(32);
    private final QuoteHandler quotes;

    public App(RateSource provider) {
        quotes = new QuoteHandler(provider);
    }

    public Future<QuoteHandler.Response> onQuote(String currency, int cents) {
        return workers.submit(() -> quotes.quote(currency, cents));
    }
}
