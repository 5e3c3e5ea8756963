package shop;

import java.util.Map;
import java.util.Optional;

/** Where a parcel waits. Small sites have a single bank and report no name for it. */
public record Locker(String site, Optional<String> bank) {
    static Locker from(Map<String, String> fields) {
        String site = fields.get("site");
        if (site == null || site.isBlank()) {
            throw new IllegalArgumentException("locker event without a site");
        }
        Optional<String> bank = Optional.ofNullable(fields.get("bank"))
                .map(String::strip)
                .filter(name -> !name.isEmpty());
        return new Locker(site.strip(), bank);
    }

    public String label() {
        return bank.map(name -> site + ", bank " + name).orElse(site);
    }
}
