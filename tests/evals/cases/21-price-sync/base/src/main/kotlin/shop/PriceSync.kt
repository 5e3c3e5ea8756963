package shop

class PriceSync(private val offers: Offers, private val listings: Listings, private val alerts: Alerts) {
    suspend fun run(supplier: Supplier): Int {
        val feed = offers.load(supplier)
        var changed = 0
        for (listing in listings.of(supplier.id)) {
            val offer = feed.firstOrNull { it.sku == listing.sku }
            var dirty = false
            if (offer != null) {
                val price = offer.cost.withMargin(listing.margin ?: supplier.margin)
                if (price.compareTo(listing.price) != 0) {
                    listing.price = price
                    dirty = true
                }
            }
            val inStock = offer != null && offer.stock > 0
            if (inStock != listing.inStock) {
                listing.inStock = inStock
                dirty = true
            }
            if (dirty) {
                listings.save(listing)
                alerts.changed(listing)
                changed++
            }
        }
        return changed
    }
}
