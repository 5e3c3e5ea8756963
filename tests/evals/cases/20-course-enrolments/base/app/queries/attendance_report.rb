class AttendanceReport
  def self.rows
    Course.joins(:enrolments).group(:id, "enrolments.state").count.map(&:flatten)
  end
end
