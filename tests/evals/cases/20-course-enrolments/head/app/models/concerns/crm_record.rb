module CrmRecord
  extend ActiveSupport::Concern

  included do
    after_create_commit :push_to_crm
    after_update_commit :push_to_crm
    after_destroy_commit { push_to_crm }
  end

  private

  def push_to_crm
    CrmPushJob.perform_later(self.class.name, id)
  end
end
