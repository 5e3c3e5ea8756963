package flags

import (
	"context"
	"hash/crc32"
)

// Evaluate decides each named feature for one user. Clients often ship a name before its flag exists.
func Evaluate(ctx context.Context, store Store, user string, names []string) (map[string]bool, error) {
	result := make(map[string]bool, len(names))
	for _, name := range names {
		flag, err := store.Get(ctx, name)
		if err != nil {
			return nil, err
		}
		bucket := int(crc32.ChecksumIEEE([]byte(name+":"+user)) % 100)
		result[name] = flag != nil && bucket < flag.Percent
	}
	return result, nil
}
