package shop

class Alerts(private val push: (Long, String) -> Unit) {
    fun changed(listing: Listing) {
        listing.watchers.forEach { push(it, "${listing.sku} has been updated") }
    }
}
