package shop

data class Supplier(
    val id: String,
    val listUrl: String,
    val contractUrl: String?,
    val margin: Int,
)
