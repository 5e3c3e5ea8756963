class Course < ApplicationRecord
  has_many :enrolments
  has_many :lessons

  # A course without a capacity takes everyone.
  def seats_left
    return Float::INFINITY unless capacity

    capacity - enrolments.confirmed.count
  end
end
