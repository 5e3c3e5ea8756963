package shop

import kotlin.time.Duration
import kotlin.time.Duration.Companion.seconds

data class Supplier(
    val id: String,
    val listUrl: String,
    val contractUrl: String?,
    val margin: Int,
    val deadline: Duration = 30.seconds,
)
