package shop

import kotlinx.coroutines.withTimeoutOrNull

class Offers(private val download: suspend (String) -> String) {
    suspend fun load(supplier: Supplier): List<Offer> =
        listOfNotNull(supplier.contractUrl, supplier.listUrl).flatMap { read(it) }

    private suspend fun read(url: String): List<Offer> {
        val text = withTimeoutOrNull(30_000) { download(url) } ?: throw FeedException("no answer")
        val offers = mutableListOf<Offer>()
        for ((index, line) in text.lines().withIndex()) {
            if (index == 0 || line.isBlank()) continue
            val cells = line.split(';').map { it.trim() }
            val cost = cells.getOrNull(1)?.toBigDecimalOrNull()
            val stock = cells.getOrNull(2)?.toIntOrNull()
            if (cells.size != 3 || cost == null || stock == null) {
                throw FeedException("bad line ${index + 1}")
            }
            offers += Offer(cells[0].uppercase(), Money(cost), stock)
        }
        return offers
    }
}
