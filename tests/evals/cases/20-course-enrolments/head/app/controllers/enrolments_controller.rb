class EnrolmentsController < ApplicationController
  def create
    enrolment = course.roster.join(current_user)
    render json: enrolment.slice(:id, :state), status: :created
  end

  def destroy
    course.roster.leave(current_user, reason: params[:reason])
    head :no_content
  end

  private

  def course
    @course ||= Course.find(params[:course_id])
  end
end
