class LessonReminderJob < ApplicationJob
  def perform
    lessons = Lesson.tomorrow.group_by(&:course_id)
    Enrolment.confirmed.where(course_id: lessons.keys).includes(:user).find_each do |seat|
      lessons[seat.course_id].each do |lesson|
        LessonMailer.with(user: seat.user, lesson: lesson).joining_link.deliver_later
      end
    end
  end
end
