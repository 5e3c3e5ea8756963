class Course < ApplicationRecord
  has_many :enrolments, -> { current }
  has_many :lessons

  # A course without a capacity takes everyone.
  def seats_left
    return Float::INFINITY unless capacity

    capacity - enrolments.confirmed.count
  end

  def roster
    Roster.new(self)
  end
end
