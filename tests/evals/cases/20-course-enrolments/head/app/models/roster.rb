# Hands out the seats of one course. Every change holds the course's row lock.
class Roster
  def initialize(course)
    @course = course
  end

  def join(user)
    enrolment = course.with_lock do
      enrolments.create!(user: user, tier: user.tier, state: opening_state)
    end
    notify(enrolment)
    enrolment
  end

  def leave(user, reason: nil)
    promoted = course.with_lock do
      enrolments.find_by!(user: user).withdraw!(reason)
      fill
    end
    promoted.each { |enrolment| notify(enrolment) }
  end

  private

  attr_reader :course

  delegate :enrolments, :seats_left, to: :course, private: true

  def opening_state
    seats_left.positive? ? :confirmed : :waitlisted
  end

  def fill
    free = seats_left
    promoted = []
    enrolments.waiting.find_each do |enrolment|
      break if promoted.size >= free

      enrolment.confirmed!
      promoted << enrolment
    end
    promoted
  end

  def notify(enrolment)
    mailer = EnrolmentMailer.with(user: enrolment.user, course: course)
    (enrolment.confirmed? ? mailer.confirmed : mailer.waitlisted).deliver_later
  end
end
