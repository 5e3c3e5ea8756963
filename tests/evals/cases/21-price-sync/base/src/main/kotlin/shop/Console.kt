package shop

class Console(private val sync: PriceSync, private val suppliers: Map<String, Supplier>) {
    suspend fun execute(command: String, id: String): String {
        val supplier = suppliers[id]!!
        return when (command) {
            "sync" -> "${sync.run(supplier)} changed"
            else -> "unknown command"
        }
    }
}
