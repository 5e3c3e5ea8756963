class Enrolment < ApplicationRecord
  belongs_to :course
  belongs_to :user

  enum :state, { confirmed: "confirmed", waitlisted: "waitlisted" }

  scope :waiting, -> { waitlisted.order(:tier, :created_at) }

  after_create_commit :create_in_crm
  after_update_commit :update_in_crm
  after_destroy_commit :remove_from_crm

  private

  def create_in_crm
    CrmPushJob.perform_later("Enrolment", id)
  end

  def update_in_crm
    CrmPushJob.perform_later("Enrolment", id)
  end

  def remove_from_crm
    CrmPushJob.perform_later("Enrolment", id)
  end
end
