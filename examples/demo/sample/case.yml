title: Add discount coupons
body: |
  A cart can now carry one coupon, which takes a percentage off the goods. Shipping is not discounted.

  A coupon is valid through its last day.
