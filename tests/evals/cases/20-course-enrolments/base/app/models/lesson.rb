class Lesson < ApplicationRecord
  belongs_to :course

  scope :tomorrow, -> { where(starts_at: Date.tomorrow.all_day) }
end
