package jobs

import (
	"context"
	"errors"

	"example.com/depot/model"
	"example.com/depot/service"
)

func Trim(ctx context.Context, s *service.Service, project string, quota int64) error {
	all, err := s.List(ctx, project)
	if err != nil {
		return err
	}
	var used int64
	for _, a := range all {
		used += a.Size
	}
	for _, a := range all {
		if used <= quota {
			break
		}
		if err := s.Delete(ctx, project, a.Name); errors.Is(err, model.ErrPinned) {
			continue
		} else if err != nil {
			return err
		}
		used -= a.Size
	}
	return nil
}
