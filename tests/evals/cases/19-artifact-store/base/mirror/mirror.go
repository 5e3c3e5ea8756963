package mirror

import (
	"context"

	"example.com/depot/model"
)

type Target interface {
	Stat(ctx context.Context, project, name string) (model.Artifact, error)
	Record(ctx context.Context, a model.Artifact) error
}

func Sync(ctx context.Context, to Target, upstream []model.Artifact) error {
	for _, a := range upstream {
		switch have, err := to.Stat(ctx, a.Project, a.Name); err {
		case nil:
			if have.Digest == a.Digest {
				continue
			}
		case model.ErrNotFound:
		default:
			return err
		}
		if err := to.Record(ctx, a); err != nil {
			return err
		}
	}
	return nil
}
