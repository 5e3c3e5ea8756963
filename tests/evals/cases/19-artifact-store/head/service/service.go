package service

import (
	"context"
	"database/sql"
	"time"

	"example.com/depot/index"
	"example.com/depot/model"
)

type Service struct{ index *index.Index }

func New(db *sql.DB) *Service { return &Service{index: index.New(db)} }

func (s *Service) Stat(ctx context.Context, project, name string) (model.Artifact, error) {
	return s.index.Get(ctx, project, name)
}

func (s *Service) List(ctx context.Context, project string) ([]model.Artifact, error) {
	return s.index.ByProject(ctx, project)
}

func (s *Service) Recent(ctx context.Context, window time.Duration) ([]model.Artifact, error) {
	return s.index.Since(ctx, time.Now().Add(-window).Unix())
}

// Record notes an upload. A rerun of a build uploads the same names again.
func (s *Service) Record(ctx context.Context, a model.Artifact) error {
	a.Created = time.Now().Unix()
	return s.index.Put(ctx, a)
}

func (s *Service) Delete(ctx context.Context, project, name string) error {
	return s.index.Delete(ctx, project, name)
}

func (s *Service) Expire(ctx context.Context, age time.Duration) (int64, error) {
	return s.index.Expire(ctx, time.Now().Add(-age).Unix())
}

func (s *Service) SetPinned(ctx context.Context, project, name string, pinned bool) error {
	return s.index.SetPinned(ctx, project, name, pinned)
}
