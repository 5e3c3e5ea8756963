class CrmPushJob < ApplicationJob
  def perform(type, id)
    record = type.constantize.find_by(id: id)
    if record&.listed_in_crm?
      Crm.upsert(type, id, record.slice(:course_id, :user_id, :state))
    else
      Crm.delete(type, id)
    end
  rescue StandardError => e
    Rails.logger.warn(e.message)
  end
end
