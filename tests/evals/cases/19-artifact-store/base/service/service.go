package service

import (
	"context"
	"database/sql"
	"time"

	"example.com/depot/model"
)

type Service struct{ db *sql.DB }

func New(db *sql.DB) *Service { return &Service{db: db} }

func (s *Service) Stat(ctx context.Context, project, name string) (model.Artifact, error) {
	a := model.Artifact{Project: project, Name: name}
	err := s.db.QueryRowContext(ctx,
		"SELECT digest, size, created FROM artifacts WHERE project = ? AND name = ?",
		project, name).Scan(&a.Digest, &a.Size, &a.Created)
	if err == sql.ErrNoRows {
		return model.Artifact{}, model.ErrNotFound
	}
	return a, err
}

func (s *Service) List(ctx context.Context, project string) ([]model.Artifact, error) {
	return collect(s.db.QueryContext(ctx,
		"SELECT project, name, digest, size, created FROM artifacts WHERE project = ? ORDER BY created",
		project))
}

func (s *Service) Recent(ctx context.Context, window time.Duration) ([]model.Artifact, error) {
	return collect(s.db.QueryContext(ctx,
		"SELECT project, name, digest, size, created FROM artifacts WHERE created >= ? ORDER BY created DESC",
		time.Now().Add(-window).Unix()))
}

// Record notes an upload. A rerun of a build uploads the same names again.
func (s *Service) Record(ctx context.Context, a model.Artifact) error {
	a.Created = time.Now().Unix()
	_, err := s.db.ExecContext(ctx,
		"INSERT OR REPLACE INTO artifacts (project, name, digest, size, created) VALUES (?, ?, ?, ?, ?)",
		a.Project, a.Name, a.Digest, a.Size, a.Created)
	return err
}

func (s *Service) Delete(ctx context.Context, project, name string) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM artifacts WHERE project = ? AND name = ?", project, name)
	return err
}

func (s *Service) Expire(ctx context.Context, age time.Duration) (int64, error) {
	result, err := s.db.ExecContext(ctx, "DELETE FROM artifacts WHERE created < ?", time.Now().Add(-age).Unix())
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func collect(rows *sql.Rows, err error) ([]model.Artifact, error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var out []model.Artifact
	for rows.Next() {
		var a model.Artifact
		if err := rows.Scan(&a.Project, &a.Name, &a.Digest, &a.Size, &a.Created); err != nil {
			return nil, err
		}
		out = append(out, a)
	}
	return out, rows.Err()
}
