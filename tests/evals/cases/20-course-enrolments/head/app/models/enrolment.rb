class Enrolment < ApplicationRecord
  include CrmRecord

  belongs_to :course
  belongs_to :user

  enum :state, { confirmed: "confirmed", waitlisted: "waitlisted" }

  scope :current, -> { where(withdrawn_at: nil) }
  scope :waiting, -> { waitlisted.order(:tier, :created_at) }

  def withdraw!(reason)
    update!(withdrawn_at: Time.current, withdrawal_reason: reason.to_s.truncate(500).presence)
  end

  def listed_in_crm?
    withdrawn_at.nil?
  end
end
