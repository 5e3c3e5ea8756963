Rails.application.routes.draw do
  resources :courses, only: [] do
    resource :enrolment, only: %i[create destroy]
  end
end
