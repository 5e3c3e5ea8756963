package shop

class PriceSync(private val offers: Offers, private val listings: Listings, private val alerts: Alerts) {
    suspend fun preview(supplier: Supplier): Plan =
        Planner(supplier, offers.load(supplier)).plan(listings.of(supplier.id))

    suspend fun run(supplier: Supplier): Int {
        val changes = preview(supplier).changes
        for ((_, listing) in changes) {
            listings.save(listing)
            alerts.changed(listing)
        }
        return changes.size
    }
}
