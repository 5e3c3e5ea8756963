package shop

import java.io.IOException

data class Offer(val sku: String, val cost: Money, val stock: Int)

class FeedException(message: String) : IOException(message)
