package shop

import java.math.BigDecimal

class Row(val sku: String, val units: Long, val inStock: Boolean, val margin: Int?, val watchers: List<Long>)

interface Table {
    fun select(supplier: String): List<Row>
    fun replace(row: Row)
}

class Listings(private val table: Table) {
    fun of(supplier: String) = table.select(supplier).map { row ->
        Listing(row.sku, Money(BigDecimal.valueOf(row.units, 4)), row.inStock, row.margin)
            .apply { watchers += row.watchers }
    }

    fun save(listing: Listing) = with(listing) {
        table.replace(Row(sku, price.amount.movePointRight(4).toLong(), inStock, margin, watchers.toList()))
    }
}
