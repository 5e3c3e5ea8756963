package shop

import kotlin.time.Duration.Companion.minutes
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch

fun CoroutineScope.keepInSync(sync: PriceSync, supplier: Supplier) = launch {
    while (true) {
        try {
            sync.run(supplier)
        } catch (e: CancellationException) {
            throw e
        } catch (e: Exception) {
            println("sync of $supplier failed: $e")
        }
        delay(15.minutes)
    }
}
