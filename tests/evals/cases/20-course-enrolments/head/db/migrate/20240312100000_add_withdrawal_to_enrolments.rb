class AddWithdrawalToEnrolments < ActiveRecord::Migration[7.0]
  def up
    add_column :enrolments, :withdrawn_at, :datetime
    add_column :enrolments, :withdrawal_reason, :text
    remove_index :enrolments, %i[course_id user_id]
    add_index :enrolments, %i[course_id user_id], unique: true, where: "withdrawn_at IS NULL"
  end

  def down
    raise ActiveRecord::IrreversibleMigration
  end
end
