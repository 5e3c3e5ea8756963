package shop

data class Listing(val sku: String, var price: Money, var inStock: Boolean, val margin: Int? = null) {
    val watchers: MutableSet<Long> = mutableSetOf()
}
