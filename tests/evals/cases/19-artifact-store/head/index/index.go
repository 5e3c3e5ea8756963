// Package index keeps artifact metadata in SQLite.
package index

import (
	"context"
	"database/sql"
	"fmt"

	"example.com/depot/model"
)

const (
	selectAll = "SELECT project, name, digest, size, created, pinned FROM artifacts"
	byKey     = "project = ? AND name = ?"
)

type Index struct{ db *sql.DB }

func New(db *sql.DB) *Index { return &Index{db: db} }

func wrap(op string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("index %s: %w", op, err)
}

func (x *Index) list(ctx context.Context, where string, args ...any) ([]model.Artifact, error) {
	rows, err := x.db.QueryContext(ctx, selectAll+" WHERE "+where+" ORDER BY created DESC", args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var out []model.Artifact
	for rows.Next() {
		var a model.Artifact
		if err := rows.Scan(&a.Project, &a.Name, &a.Digest, &a.Size, &a.Created, &a.Pinned); err != nil {
			return nil, err
		}
		out = append(out, a)
	}
	return out, rows.Err()
}

func (x *Index) exec(ctx context.Context, query string, args ...any) (int64, error) {
	result, err := x.db.ExecContext(ctx, query, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (x *Index) Get(ctx context.Context, project, name string) (model.Artifact, error) {
	found, err := x.list(ctx, byKey, project, name)
	if err == nil && len(found) == 0 {
		err = model.ErrNotFound
	}
	if err != nil {
		return model.Artifact{}, wrap("get", err)
	}
	return found[0], nil
}

func (x *Index) ByProject(ctx context.Context, project string) ([]model.Artifact, error) {
	found, err := x.list(ctx, "project = ?", project)
	return found, wrap("by project", err)
}

func (x *Index) Since(ctx context.Context, created int64) ([]model.Artifact, error) {
	found, err := x.list(ctx, "created >= ?", created)
	return found, wrap("since", err)
}

func (x *Index) Put(ctx context.Context, a model.Artifact) error {
	_, err := x.exec(ctx,
		"INSERT OR REPLACE INTO artifacts (project, name, digest, size, created) VALUES (?, ?, ?, ?, ?)",
		a.Project, a.Name, a.Digest, a.Size, a.Created)
	return wrap("put", err)
}

func (x *Index) Expire(ctx context.Context, before int64) (int64, error) {
	n, err := x.exec(ctx, "DELETE FROM artifacts WHERE created < ? AND NOT pinned", before)
	return n, wrap("expire", err)
}

// Delete succeeds if the artifact is already gone.
func (x *Index) Delete(ctx context.Context, project, name string) error {
	n, err := x.exec(ctx, "DELETE FROM artifacts WHERE NOT pinned AND "+byKey, project, name)
	if err != nil || n > 0 {
		return wrap("delete", err)
	}
	kept, err := x.list(ctx, "pinned AND "+byKey, project, name)
	if err == nil && len(kept) > 0 {
		err = model.ErrPinned
	}
	return wrap("delete", err)
}

func (x *Index) SetPinned(ctx context.Context, project, name string, pinned bool) error {
	n, err := x.exec(ctx, "UPDATE artifacts SET pinned = ? WHERE "+byKey, pinned, project, name)
	if err == nil && n == 0 {
		err = model.ErrNotFound
	}
	return wrap("pin", err)
}
