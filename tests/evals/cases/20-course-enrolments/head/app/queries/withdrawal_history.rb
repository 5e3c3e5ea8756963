# What support sees about the people who left a course, latest first.
class WithdrawalHistory
  LIMIT = 200

  def initialize(course)
    @course = course
  end

  def rows
    withdrawn.includes(:user).order(withdrawn_at: :desc).limit(LIMIT).map { |enrolment| row(enrolment) }
  end

  def total
    withdrawn.count
  end

  private

  def withdrawn
    Enrolment.where(course: @course).where.not(withdrawn_at: nil)
  end

  def row(enrolment)
    {
      email: enrolment.user.email,
      held_seat: enrolment.confirmed?,
      joined_at: enrolment.created_at,
      withdrawn_at: enrolment.withdrawn_at,
      reason: enrolment.withdrawal_reason
    }
  end
end
