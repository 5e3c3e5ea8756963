class User < ApplicationRecord
  def tier
    member_until&.future? ? 0 : 1
  end
end
