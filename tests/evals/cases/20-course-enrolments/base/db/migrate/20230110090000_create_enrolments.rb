class CreateEnrolments < ActiveRecord::Migration[7.0]
  def change
    create_table :enrolments do |t|
      t.references :course, null: false, foreign_key: true
      t.references :user, null: false, foreign_key: true
      t.string :state, null: false
      t.integer :tier, null: false
      t.timestamps
      t.index %i[course_id user_id], unique: true
    end
  end
end
