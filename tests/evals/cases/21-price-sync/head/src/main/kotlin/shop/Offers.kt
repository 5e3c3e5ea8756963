package shop

import kotlin.time.Duration
import kotlinx.coroutines.withTimeout

class Offers(private val download: suspend (String) -> String) {
    suspend fun load(supplier: Supplier): List<Offer> =
        listOfNotNull(supplier.contractUrl, supplier.listUrl).flatMap { read(it, supplier.deadline) }

    private suspend fun read(url: String, deadline: Duration): List<Offer> =
        FeedParser.parse(withTimeout(deadline) { download(url) })
}
