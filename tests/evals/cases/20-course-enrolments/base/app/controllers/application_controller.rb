class ApplicationController < ActionController::API
  before_action { head :unauthorized unless current_user }

  rescue_from(ActiveRecord::RecordNotFound) { head :not_found }
  rescue_from(ActiveRecord::RecordNotUnique) { head :conflict }

  private

  def current_user
    @current_user ||= User.find_signed(request.headers["X-Session"], purpose: :session)
  end
end
