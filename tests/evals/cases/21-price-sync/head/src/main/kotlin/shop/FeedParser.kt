package shop

object FeedParser {
    fun parse(text: String): List<Offer> =
        text.lineSequence()
            .withIndex()
            .drop(1)
            .filter { it.value.isNotBlank() }
            .map { (index, line) -> offer(line) ?: throw FeedException("bad line ${index + 1}") }
            .toList()

    private fun offer(line: String): Offer? {
        val cells = line.split(';').map(String::trim)
        if (cells.size != 3) return null
        return Offer(
            sku = cells[0].uppercase(),
            cost = Money(cells[1].toBigDecimalOrNull() ?: return null),
            stock = cells[2].toIntOrNull() ?: return null,
        )
    }
}
