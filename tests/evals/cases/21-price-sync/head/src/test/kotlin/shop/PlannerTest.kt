package shop

import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith

class PlannerTest {
    private val supplier = Supplier("acme", "https://acme.example/list", null, margin = 20)

    private fun money(text: String) = Money(text.toBigDecimal())

    private fun plan(listing: Listing, vararg lines: String): Plan {
        val feed = FeedParser.parse("sku;cost;stock\n" + lines.joinToString("\n"))
        return Planner(supplier, feed).plan(listOf(listing))
    }

    @Test
    fun `adds the supplier margin`() {
        val plan = plan(Listing("A1", money("9.00"), true), "a1;10;4")
        assertEquals(money("12.00"), plan.changes.single().after.price)
    }

    @Test
    fun `a listing can sell at cost`() {
        val plan = plan(Listing("A1", money("9.00"), true, margin = 0), "A1;10;4")
        assertEquals(money("10.00"), plan.changes.single().after.price)
    }

    @Test
    fun `leaves a current listing alone`() {
        assertEquals("no changes", plan(Listing("A1", money("12.00"), true), "A1;10;4").summary())
    }

    @Test
    fun `a listing without an offer sells out`() {
        assertEquals("1 sold out", plan(Listing("A1", money("12.00"), true), "B2;10;4").summary())
    }

    @Test
    fun `a returning offer restocks and reprices`() {
        val plan = plan(Listing("A1", money("11.00"), false), "A1;10;4")
        assertEquals("1 repriced, 1 restocked", plan.summary())
    }

    @Test
    fun `an offer without stock sells out`() {
        assertEquals("1 sold out", plan(Listing("A1", money("12.00"), true), "A1;10;0").summary())
    }

    @Test
    fun `skips the header and blank lines`() {
        val feed = FeedParser.parse("sku;cost;stock\r\n a1 ; 10 ; 4 \r\n\r\n")
        assertEquals(listOf(Offer("A1", money("10"), 4)), feed)
    }

    @Test
    fun `an empty feed has no offers`() {
        assertEquals(emptyList(), FeedParser.parse("sku;cost;stock"))
    }

    @Test
    fun `rejects extra cells`() {
        assertFailsWith<FeedException> { FeedParser.parse("sku;cost;stock\nA1;10;4;EUR") }
    }

    @Test
    fun `names a malformed line`() {
        val error = assertFailsWith<FeedException> { FeedParser.parse("sku;cost;stock\n\nA1;ten;4") }
        assertEquals("bad line 3", error.message)
    }
}
