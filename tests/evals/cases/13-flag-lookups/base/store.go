package flags

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// Flag turns a feature on for a share of users.
type Flag struct {
	Name    string `json:"name"`
	Percent int    `json:"percent"`
}

// Store keeps flags in the database.
type Store struct{ DB *sql.DB }

// Get returns the named flag, or nil if there is none.
func (s Store) Get(ctx context.Context, name string) (*Flag, error) {
	flag := Flag{Name: name}
	err := s.DB.QueryRowContext(ctx, "SELECT percent FROM flags WHERE name = $1", name).Scan(&flag.Percent)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("get flag %q: %w", name, err)
	}
	return &flag, nil
}
