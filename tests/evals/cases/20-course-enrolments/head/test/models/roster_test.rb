require "test_helper"

class RosterTest < ActiveSupport::TestCase
  setup do
    @course = Course.create!(title: "Pottery", capacity: 1)
    @ann, @ben = %w[ann ben].map { |name| User.create!(email: "#{name}@example.com") }
  end

  test "a full course starts a waiting list" do
    assert_predicate @course.roster.join(@ann), :confirmed?
    assert_predicate @course.roster.join(@ben), :waitlisted?
  end

  test "a course without a capacity takes everyone" do
    @course.update!(capacity: nil)
    assert [@ann, @ben].all? { |user| @course.roster.join(user).confirmed? }
  end

  test "leaving frees the seat" do
    @course.roster.join(@ann)
    waiting = @course.roster.join(@ben)
    @course.roster.leave(@ann)
    assert_predicate waiting.reload, :confirmed?
  end

  test "leaving keeps the reason" do
    enrolment = @course.roster.join(@ann)
    @course.roster.leave(@ann, reason: "Moved away")
    assert_equal "Moved away", enrolment.reload.withdrawal_reason
  end

  test "someone who left can join again" do
    first = @course.roster.join(@ann)
    @course.roster.leave(@ann)
    assert_not_equal first, @course.roster.join(@ann)
  end

  test "leaving twice finds nothing" do
    @course.roster.join(@ann)
    @course.roster.leave(@ann)
    assert_raises(ActiveRecord::RecordNotFound) { @course.roster.leave(@ann) }
  end
end
