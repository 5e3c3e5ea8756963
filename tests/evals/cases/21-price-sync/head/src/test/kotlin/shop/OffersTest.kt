package shop

import kotlin.test.Test
import kotlin.test.assertEquals
import kotlinx.coroutines.runBlocking

class OffersTest {
    private val feeds = mapOf("list" to "sku;cost;stock\nA1;10;4", "contract" to "sku;cost;stock\nB2;7;1")
    private val offers = Offers { feeds.getValue(it) }

    private fun skus(supplier: Supplier) = runBlocking { offers.load(supplier) }.map { it.sku }.toSet()

    @Test
    fun `reads both feeds`() {
        assertEquals(setOf("A1", "B2"), skus(Supplier("acme", "list", "contract", margin = 20)))
    }

    @Test
    fun `the contract feed is optional`() {
        assertEquals(setOf("A1"), skus(Supplier("acme", "list", null, margin = 20)))
    }
}
