package flags

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// ErrNotFound means that no flag has the given name.
var ErrNotFound = errors.New("no such flag")

// Flag turns a feature on for a share of users.
type Flag struct {
	Name    string `json:"name"`
	Percent int    `json:"percent"`
}

// Store keeps flags in the database.
type Store struct{ DB *sql.DB }

// Get returns the named flag, or ErrNotFound.
func (s Store) Get(ctx context.Context, name string) (*Flag, error) {
	flag := Flag{Name: name}
	err := s.DB.QueryRowContext(ctx, "SELECT percent FROM flags WHERE name = $1", name).Scan(&flag.Percent)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, fmt.Errorf("get flag %q: %w", name, ErrNotFound)
	}
	if err != nil {
		return nil, fmt.Errorf("get flag %q: %w", name, err)
	}
	return &flag, nil
}

// Delete removes the named flag, or returns ErrNotFound.
func (s Store) Delete(ctx context.Context, name string) error {
	result, err := s.DB.ExecContext(ctx, "DELETE FROM flags WHERE name = $1", name)
	if err != nil {
		return fmt.Errorf("delete flag %q: %w", name, err)
	}
	count, err := result.RowsAffected()
	if err != nil {
		return fmt.Errorf("delete flag %q: %w", name, err)
	}
	if count == 0 {
		return fmt.Errorf("delete flag %q: %w", name, ErrNotFound)
	}
	return nil
}
