package shop

import java.math.BigDecimal
import java.math.RoundingMode

data class Money(val amount: BigDecimal) : Comparable<Money> {
    override fun compareTo(other: Money) = amount.compareTo(other.amount)

    fun withMargin(percent: Int) =
        Money((amount * BigDecimal(100 + percent)).movePointLeft(2).setScale(2, RoundingMode.HALF_UP))
}
