package shop

data class Change(val before: Listing, val after: Listing) {
    val repriced get() = before.price != after.price
    val restocked get() = !before.inStock && after.inStock
    val soldOut get() = before.inStock && !after.inStock
}

class Plan(val changes: List<Change>) {
    fun summary(): String =
        listOf(
            "repriced" to changes.count { it.repriced },
            "restocked" to changes.count { it.restocked },
            "sold out" to changes.count { it.soldOut },
        )
            .filter { (_, count) -> count > 0 }
            .joinToString { (label, count) -> "$count $label" }
            .ifEmpty { "no changes" }
}

class Planner(private val supplier: Supplier, offers: List<Offer>) {
    private val bySku = offers.associateBy { it.sku }

    fun plan(listings: List<Listing>): Plan =
        Plan(listings.map { Change(it, target(it)) }.filter { it.before != it.after })

    private fun target(listing: Listing): Listing {
        val offer = bySku[listing.sku] ?: return listing.copy(inStock = false)
        return listing.copy(
            price = offer.cost.withMargin(listing.margin ?: supplier.margin),
            inStock = offer.stock > 0,
        )
    }
}
