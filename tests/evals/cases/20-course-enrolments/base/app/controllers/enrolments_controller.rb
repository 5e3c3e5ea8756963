class EnrolmentsController < ApplicationController
  def create
    enrolment = course.with_lock do
      state = course.seats_left.positive? ? :confirmed : :waitlisted
      course.enrolments.create!(user: current_user, tier: current_user.tier, state: state)
    end
    mailer = EnrolmentMailer.with(user: current_user, course: course)
    if enrolment.confirmed?
      mailer.confirmed.deliver_later
    else
      mailer.waitlisted.deliver_later
    end
    render json: enrolment.slice(:id, :state), status: :created
  end

  def destroy
    promoted = []
    course.with_lock do
      course.enrolments.find_by!(user: current_user).destroy!
      course.enrolments.waiting.each do |enrolment|
        break unless course.seats_left.positive?

        enrolment.confirmed!
        promoted << enrolment
      end
    end
    promoted.each do |enrolment|
      EnrolmentMailer.with(user: enrolment.user, course: course).confirmed.deliver_later
    end
    head :no_content
  end

  private

  def course
    @course ||= Course.find(params[:course_id])
  end
end
