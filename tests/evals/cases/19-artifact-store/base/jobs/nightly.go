package jobs

import (
	"context"
	"time"

	"example.com/depot/mirror"
	"example.com/depot/service"
)

func Nightly(ctx context.Context, primary, replica *service.Service) error {
	if _, err := primary.Expire(ctx, 90*24*time.Hour); err != nil {
		return err
	}
	fresh, err := primary.Recent(ctx, 48*time.Hour)
	if err != nil {
		return err
	}
	return mirror.Sync(ctx, replica, fresh)
}
