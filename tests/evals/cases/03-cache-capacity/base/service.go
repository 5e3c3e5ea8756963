package thumbs

// Service renders thumbnails by content hash, so a key always gives the same image.
type Service struct {
	cache  *cache
	render func(hash string) ([]byte, error)
}

// NewService returns a Service that calls render on a cache miss.
func NewService(render func(hash string) ([]byte, error)) *Service {
	return &Service{cache: newCache(), render: render}
}

// Thumbnail returns the encoded image. Callers must not modify it.
func (s *Service) Thumbnail(hash string) ([]byte, error) {
	if data, ok := s.cache.Get(hash); ok {
		return data, nil
	}
	data, err := s.render(hash)
	if err != nil {
		return nil, err
	}
	s.cache.Put(hash, data)
	return data, nil
}
