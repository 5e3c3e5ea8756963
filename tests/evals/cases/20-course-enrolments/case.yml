title: Keep withdrawn enrolments
body: |
  Withdrawing deleted the row, so support could not see who had left a course or why. Enrolments now stay with a withdrawal time and reason. The seat logic moves from the controller to a Roster object, and the CRM callbacks move to a concern.
comments: []
deleted: []
defects:
  - what: after_create_commit and after_update_commit now name the same method. Rails keeps only the last such callback, so new enrolments are no longer pushed to the CRM.
    severity: blocking
    places:
      - {file: app/models/enrolment.rb, lines: [2, 2]}
      - {file: app/models/enrolment.rb, lines: [9, 10], side: LEFT}
      - {file: app/models/concerns/crm_record.rb, lines: [5, 6]}
  - what: Roster#fill walks the waiting scope with find_each, which discards its order and goes by id. Members lose their priority on the waiting list.
    severity: blocking
    places:
      - {file: app/models/enrolment.rb, lines: [10, 10]}
      - {file: app/models/roster.rb, lines: [36, 37]}
      - {file: app/controllers/enrolments_controller.rb, lines: [20, 20], side: LEFT}
  - what: The reminder job still selects by state alone, and a withdrawn row keeps its confirmed state. People who have left the course now get its joining link.
    severity: blocking
    places:
      - {file: db/migrate/20240312100000_add_withdrawal_to_enrolments.rb, lines: [3, 3]}
      - {file: app/models/course.rb, lines: [2, 2]}
      - {file: app/models/enrolment.rb, lines: [9, 9]}
      - {file: app/models/enrolment.rb, lines: [12, 13]}
      - {file: app/controllers/enrolments_controller.rb, lines: [19, 19], side: LEFT}
      - {file: app/jobs/lesson_reminder_job.rb, lines: [4, 4]}
